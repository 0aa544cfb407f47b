# The words by which matching reads titles of works and of venues: in lower case, without accents.
# A list is one text with commas. The languages are English, German, French, Spanish, Portuguese,
# Italian, Dutch, the Nordic ones, Polish and Russian.

# They may come and go between two spellings of one title.
small: >-
  a, an, and, at, by, for, from, in, of, on, the, to, with,
  das, dem, den, der, des, die, ein, eine, fur, fuer, im, und, von, zu, zum, zur,
  de, du, en, et, la, le, les, un, une, da, del, della, di, do, dos, el, il, las, los,
  een, het, van, voor, av, och, og

# A notice or a comment on a work has the work's title and one of these.
notice:
  anywhere: >-
    erratum, errata, corrigendum, corrigenda, addendum, reply, rejoinder, retraction,
    berichtigung, erwiderung, rectificatif, erratas, rectificatie, rattelse, sprostowanie
  at the start: >-
    re, correction, author correction, publisher correction, expression of concern,
    korrektur, correccion, correcao, correzione, rettifica, correctie, rettelse, korjaus,
    retractation, retractacion, retratacao, исправление, поправка
  # As the first words, or after one other word, as in "Authors' response to".
  near the start: >-
    correction to, corrections to, correction for, corrections for, response to, comment on,
    comments on, commentary on, kommentar zu, kommentar zum, antwort auf, replik auf, replik zu,
    stellungnahme zu, leserbrief zu, reponse a, commentaire sur, commentaire a, respuesta a,
    comentario a, comentario sobre, resposta a, risposta a, commento a, reactie op, antwoord op,
    commentaar op, kommentar til, kommentar till, svar pa, komentarz do, odpowiedz na, ответ на
  at the end: correction
  # PubMed says "Erratum in" of the article, not of the notice.
  unless before: in, appears in

# Where only one of two titles has such a word, it names a companion of the other work.
companion: >-
  summary, synopsis, supplement, supplementary, supplemental, appendix, appendices, annex, annexes,
  dataset, protocol, revisited, revised, updated, preface, foreword, workbook, translation,
  reprint, discussion of, technical report, working paper, extended version, press release,
  supporting information, replication data, replication package, solutions manual, study guide,
  zusammenfassung, kurzfassung, kurzbericht, anhang, beiheft, nachtrag, vorwort, arbeitsbuch,
  resume, annexe, resumen, anexo, anexos, apendice, suplemento, resumo, riassunto, allegato,
  appendice, supplemento, samenvatting, bijlage, bijlagen, sammanfattning, sammendrag, bilaga,
  bilag, vedlegg, tiivistelma, liite, streszczenie, aneks, резюме, приложение

# A person writes many pieces under each of these titles, even in one year.
generic: >-
  editorial, introduction, preface, foreword, afterword, epilogue, conclusion, conclusions, reply,
  letter to the editor, book review, book reviews, review, reviews, obituary, in memoriam, comment,
  commentary, discussion, erratum, correction, news, untitled, vorwort, einleitung, einfuhrung,
  nachwort, nachruf, rezension, avant propos, compte rendu, presentation, introduccion,
  presentacion, prologo, resena, introducao, apresentacao, prefacio, introduzione, prefazione,
  premessa, recensione, editoriale, inleiding, voorwoord, forord, inledning, wstep, предисловие,
  введение

# In brackets or before a colon, these mark a talk or its abstract.
presentation: >-
  abstract, extended abstract, demo, demonstration, poster, slides, video, videotape, keynote,
  tutorial, vortrag, folien

# What a database says of a work after its title, or in brackets.
label: book review, editorial, letter, panel, review

# Beside a number, these name a part.
part: >-
  part, pt, vol, volume, book, edition, teil, band, bd, folge, mitteilung, auflage, partie, tome,
  livre, parte, tomo, volumen, libro, edicion, edicao, edizione, deel, druk, del, delen, bind,
  osa, czesc, cz, tom, часть, том

# The numbers from 1 on. The words count only beside a word for a part, the numerals anywhere.
numerals: i, ii, iii, iv, v, vi, vii, viii, ix, x
numbers:
  - >-
    one, first, 1st, a, eins, erster, erste, premier, premiere, primera, primero, primer, primeira,
    primeiro, prima, primo, eerste, forsta, forste, pierwsza, первая, первыи
  - >-
    two, second, 2nd, b, zwei, zweiter, zweite, deux, deuxieme, seconde, segunda, segundo, seconda,
    secondo, twee, tweede, andra, anden, andre, druga, вторая, второи
  - >-
    three, third, 3rd, c, drei, dritter, dritte, trois, troisieme, tercera, tercero, tercer,
    terceira, terceiro, terza, terzo, drie, derde, tredje, trzecia, третья, третии
  - >-
    four, fourth, 4th, d, vier, vierter, vierte, quatrieme, cuarta, cuarto, quarta, quarto, vierde,
    fjarde, fjerde, czwarta
  - five, fifth, 5th, e, funfter, funfte, cinquieme, quinta, quinto, vijfde, femte
  - six, sixth, 6th, f, sechster, sechste, sixieme, sexta, sexto, sesta, sesto, zesde

# Sources put these before or after the name of a venue, or leave them out.
owner: acm, the
journal: journal, j

# They tell no conference from another.
venue: >-
  acm, ieee, ifip, usenix, springer, proceedings, proc, conference, conf, international, int, intl,
  annual, workshop, symposium, symp, congress, meeting
