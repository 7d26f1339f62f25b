" Scene grammars (.sg).
scriptencoding utf-8
if exists('b:current_syntax')
  finish
endif

syntax keyword sgDeclaration grammar import const param pose symbol observe
syntax keyword sgKeyword as step root box keep from when at and or not
syntax keyword sgBuiltIn any anywhere mirror
syntax match sgCall "\<\l\w*\ze("
syntax match sgSymbol "\<\u[A-Z0-9_]*\>"
syntax match sgPose "\<\u\w*\l\w*\>"
syntax match sgNumber "\v%(<\d+%(\.\d+)?|[[:alnum:].]@1<!\.\d+)%([eE][-+−]?\d+)?%(deg|°)?"
syntax match sgOperator "->\|−>\|[→⟶~∼⟨⟩<>]\|\.\."
syntax region sgString start=+"+ end=+"+ oneline
syntax match sgComment "//.*" contains=@Spell
syntax region sgComment start="/\*" end="\*/" contains=@Spell
syntax sync fromstart

highlight default link sgDeclaration Statement
highlight default link sgKeyword Keyword
highlight default link sgBuiltIn Constant
highlight default link sgCall Function
highlight default link sgSymbol Type
highlight default link sgPose PreProc
highlight default link sgNumber Number
highlight default link sgOperator Operator
highlight default link sgString String
highlight default link sgComment Comment

let b:current_syntax = 'sg'
