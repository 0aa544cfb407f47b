# How one person's name is written in several ways, for matching people.
# Words are in small letters and without accents, unless it says otherwise.

# They are no part of a name when written in small letters, as in "Jan van der Berg".
particles: da das de del della den der di do dos du e la le ten ter van von y zu

# Before a family name these are no part of it, however written: El-Amin, al Amin, Elamin.
articles: al el

# Written apart from a family name or joined to it: De Luca, Deluca.
prefixes: abd abdel abdul abou abu ben bin da de del della di du la le mac mc o san van

# As written.
suffixes: {Jr: Jr, Junior: Jr, Júnior: Jr, Sr: Sr, II: II, III: III, IV: IV}

# With a full stop, each is one initial: "Yu. A. Orlov". As written.
long initials: Ch Kh Ph Sh Th Ts Ya Ye Yu Zh

# Two words are spellings of one name if these replacements, in this order, make them equal.
sounds:
  # German and Nordic letters, spelt out
  aa: a
  ae: a
  oe: o
  ue: u
  # Cyrillic and Greek, in English, German, French, Polish and scholarly spelling
  y: i
  ij: i
  ej: ei
  aj: ai
  oj: oi
  ii: i
  iev: ev
  ou: u
  w: v
  ph: f
  off: ov
  x: ks
  ck: k
  kh: h
  tsch: c
  sch: s
  tch: c
  ch: c
  cz: c
  ts: c
  tz: c
  sh: s
  sz: s
  zh: z
  dj: d
  th: t
  # Doubled consonants
  dd: d
  ff: f
  ll: l
  mm: m
  nn: n
  pp: p
  rr: r
  ss: s
  tt: t

# Names in pinyin that differ by a letter are different names: Xuefeng and Xufeng.
pinyin:
  initials: b c ch d f g h j k l m n p q r s sh t w x y z zh
  finals: >-
    a ai an ang ao e ei en eng i ia ian iang iao ie in ing iong iu o ong ou u ua uai uan uang ue ui
    un uo

# Letters that are read together.
digraphs: {ου: ou, ού: ou, Ου: Ou}

# Korean family names as their bearers write them, where the official romanisation differs.
family characters: {김: Kim, 이: Lee, 박: Park, 최: Choi, 정: Jung, 강: Kang, 조: Cho, 윤: Yoon,
  임: Lim, 오: Oh, 신: Shin, 권: Kwon, 안: Ahn, 유: Yoo, 고: Ko, 문: Moon, 노: Noh}

# Each line has the forms of one given name, the formal one first.
given names: |
  abraham abe avi
  alexander alex aleksandr alexandr aleksander alexandre oleksandr sasha sandy
  alexandra alex sasha sandy
  alexey alex aleksei oleksii oleksiy
  andrew andy drew
  anthony tony
  antonio toni tony
  arthur art
  barbara barb
  benjamin ben benny
  bernard bernie
  bradley brad
  catherine katherine kathryn cathy kathy kate katie
  charles charlie chuck
  christina chris tina
  christine chris
  christopher chris
  christos chris
  clifford cliff
  cynthia cindy
  daniel dan danny
  david dave
  deborah debra debbie deb
  dimitrios dimitris dimitri
  dmitry dmitri dmytro dima
  donald don
  douglas doug
  edward ed eddie ted
  ekaterina katerina katya katia yekaterina
  elena yelena olena
  elizabeth liz beth betsy betty
  emmanouil manolis manos
  eugene gene
  evangelos vangelis vagelis
  evgeny yevgeny evgeni evgenii evgeniy yevgeniy yevhen ievgen eugene
  francis frank
  francisco paco
  frederick fredrick frederic fred
  geoffrey geoff
  georgios george giorgos yorgos
  gerald gerry jerry
  gregory greg grigoris grigorios
  harold harry hal
  henry harry hank
  igor ihor
  ioannis yannis yiannis giannis john
  jacob jake
  james jim jimmy jamie
  jeffrey jeff
  jennifer jen jenny jennie
  john jack johnny
  jonathan jon
  joseph joe
  joshua josh
  judith judy
  kathleen kathy kate
  kenneth ken kenny
  kimberly kim
  konstantinos kostas costas constantinos
  lawrence laurence larry
  leonard len
  margaret maggie meg peggy
  matthew matt
  michael mike mick
  mikhail misha michael mykhailo
  mohammad mohammed mohamed mohamad muhammad muhammed mohd md
  nathaniel nathan nate
  nicholas nick
  nikolaos nikos nikolas nick
  olga olha
  pamela pam
  panagiotis panayiotis panos
  patricia pat trish
  patrick pat
  peter pete
  philip phillip phil
  raymond ray
  rebecca becky
  richard rich rick dick
  robert rob bob bobby
  ronald ron
  russell russ
  samuel sam
  sergey sergei serhii serhiy serguei
  spyridon spyros spiros
  stanley stan
  stephen steven steve
  susan sue
  theodore ted theo
  thomas tom tommy
  timothy tim
  vasileios vassilis vasilis
  victoria vicky
  vincent vince
  vladimir volodymyr
  walter walt
  william bill will billy
  yakov iakov jakov
  yaroslav iaroslav jaroslav
  yulia yuliya iuliia julia julija
  yuri yury yuriy yurii iurii iouri juri jurij
  zachary zach zack
