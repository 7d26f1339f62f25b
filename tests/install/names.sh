#!/usr/bin/env bash
# Whatever a grammar and its symbols are called, the header must compile as C and as C++.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

cat >source.txt <<'TEXT'
import std.curves as c;
const σ = 2;
symbol Καμπύλη, A₁, A1, c_INK, int, class, NULL, EDOM, I, linux, open, Engine, grammar, _Bool: (x) root 0.1;
TEXT
for name in signal 2-eyes κύμα int sg_engine 'a*' 'b??' $'c\\' $'d\n#error\xff' size_t; do
  cp source.txt "$name.sg"
  quietly "$build/bin/sgc" compile "$name.sg" -o out --emit ir
done
{
  printf '#include <%s.h>\n' complex errno math signal stdio
  count=0
  for header in out/*.h; do
    cp "$header" "$((++count)).h"
    echo "#include \"$count.h\""
  done
  echo 'int in_c[] = {signal_grammar_Καμπύλη, n2_eyes_int_, κύμα_EDOM, κύμα_A1, κύμα_A1_, κύμα_c_INK};'
} >all.c
flags=(-Wall -Wextra -Wpedantic -Werror -fsyntax-only -I"$checkout/runtime/include")
cc -std=c11 "${flags[@]}" all.c
echo 'static_assert(κύμα::A1 != κύμα::A1_ && int_::class_ == n2_eyes::class_);' >>all.c
c++ -std=gnu++20 "${flags[@]}" -x c++ all.c
