autocmd BufNewFile,BufRead *.sg setlocal filetype=sg
