# What societies and publishers put into the titles of their venues. The rules that name and join
# venues read this; docs/venues.md explains them.

# They hold conferences. Their names are no part of a conference's subject or acronym.
societies: [ACM, AIAA, ASME, CS, CVF, EAI, IAPR, IEE, IEEE, IET, IFIP, RSJ, SIAM, SPIE, USENIX, WIC]

# These hold conferences of one title, so the society tells which is meant.
rivals: [ACM, IEEE, SIAM, USENIX]

# These stand before an acronym even in a clause that has nothing else: ", IEEE MASS 2019,".
beforeAcronyms: [ACM, IEEE]

# How the names of a society's interest groups start. "SIGPLAN 2012 Workshop" names no host.
interestGroups: [SIG]

# Stands in a title for a missing word.
placeholders: [zzz]

# What follows is the number of a volume, which can look like a year: "(Cat. No.98CH36218)".
catalogueNumbers: [Cat. No]

# dblp drops the slash from a journal that one of these shares: "IEEE ACM Trans. Audio …".
jointJournals: [IEEE]

# After a colon, comma or dash, these start a journal's second title.
secondTitles: [JMIR]

# These keep their small letters in a journal's short name.
lowerCase: [npj]
