// The .sg language. Places, attribute kinds and data models all parse as expressions, and the checker tells them
// apart: so `normal`, `each` and `angle` are ordinary names, and mistakes in them get precise messages.
grammar Scene;

// The driver calls `declaration` once for each statement, so that one mistake does not hide the next.
file: (declaration ';')* EOF;

declaration: title | importing | constant | namedPose | symbols | defaultKeep | observation | production;

title: 'grammar' name;
importing: 'import' (STRING | path) ('as' name)?;
constant: (CONST | PARAM) name '=' expression;
namedPose: 'pose' name '=' axes ('step' expression)?;
symbols: 'symbol' name (',' name)* ':' (axes | path) symbolOption*;
symbolOption: (STEP | ROOT | BOX) expression;
defaultKeep: 'keep' expression;
observation: 'observe' path TILDE name arguments? ('from' STRING)?;
production: path ('when' condition=expression)? ARROW LESS (child (',' child)*)? GREATER (':' probability=expression)?;

// A child's parts are sums, since a bare comparison would swallow the closing `>`.
child: path arguments? ('at' place=sum)? ('keep' chance=sum)?;

axes: '(' (axis (',' axis)*)? ')';
axis: name (':' (names | range))?;
names: '{' name (',' name)* '}';

// Loops instead of left recursion keep these decisions at one token of lookahead, which is much faster.
expression: conjunction (ops+=(OR | OR_SIGN) conjunction)*;
conjunction: negation (ops+=(AND | AND_SIGN) negation)*;
negation: NOT negation | comparison;
comparison: sum (ops+=(LESS | LESS_EQUAL | GREATER | GREATER_EQUAL | EQUAL | NOT_EQUAL) sum)?;
sum: product (ops+=(PLUS | MINUS) product)*;
product: factor (ops+=(TIMES | DIVIDE | REMAINDER) factor)*;
factor: (PLUS | MINUS) factor | primary (POWER factor)?;
primary: NUMBER | DEGREES | STRING | path arguments? | arguments;

arguments: '(' (argument (',' argument)*)? ')';
argument: (name '=')? range (':' expression)?;
range: expression ('..' expression)?;

path: name ('.' name)*;
name: NAME | GRAMMAR | IMPORT | AS | CONST | PARAM | POSE | STEP | SYMBOL | ROOT | BOX | KEEP | OBSERVE | FROM | WHEN
    | AT | AND | OR;

GRAMMAR: 'grammar';
IMPORT: 'import';
AS: 'as';
CONST: 'const';
PARAM: 'param';
POSE: 'pose';
STEP: 'step';
SYMBOL: 'symbol';
ROOT: 'root';
BOX: 'box';
KEEP: 'keep';
OBSERVE: 'observe';
FROM: 'from';
WHEN: 'when';
AT: 'at';
AND: 'and';
OR: 'or';

ARROW: '->' | '\u2212>' | [\u2192\u27F6];
TILDE: [~\u223C];
AND_SIGN: '&&';
OR_SIGN: '||';
NOT: 'not' | '!';
LESS: [<\u27E8];
GREATER: [>\u27E9];
LESS_EQUAL: '<=' | '\u2264';
GREATER_EQUAL: '>=' | '\u2265';
EQUAL: '==';
NOT_EQUAL: '!=' | '\u2260';
PLUS: '+';
MINUS: DASH;
TIMES: [*\u00B7\u00D7];
DIVIDE: '/';
REMAINDER: '%';
POWER: '^';

NUMBER: ([0-9]+ ('.' [0-9]+)? | '.' [0-9]+) ([eE] ('+' | DASH)? [0-9]+)?;
DEGREES: NUMBER ('deg' | '\u00B0');
STRING: '"' ~["\r\n]* '"';
NAME: LETTER (LETTER | [0-9\u2080-\u209C])*;

COMMENT: ('//' ~[\r\n]* | '/*' COMMENT_BODY '*'+ '/') -> channel(HIDDEN);
SPACE: [ \t\r\n\f\u00A0\u2000-\u200B\u202F\u205F\u3000\uFEFF]+ -> skip;

// No rule accepts these. They exist so that the lexer never fails and each can be explained.
OPEN_COMMENT: '/*' COMMENT_BODY '*'*;
OPEN_STRING: '"' ~["\r\n]*;
FOREIGN: '\\' [a-zA-Z]+ | '...' | '**' | '=>' | '-->' | '::=' | .;

fragment COMMENT_BODY: (~'*' | '*'+ ~[*/])*;
fragment DASH: [\-\u2013\u2212];
// Whole blocks of scripts: the exact set of letters has hundreds of ranges, which every start would have to unpack.
fragment LETTER: [a-zA-Z_\u00B5\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u037D\u037F-\u1FFF\u3041-\uD7A3];
