version: 1
venues:
  journals:
    Journal of Ferns: Ferns J.
  series:
    Lecture Notes in Lichens: LNL
  words:
    pteridolog-: Pterid.
  conferences:
    GOM: Gathering on Mosses
  names:
    GOM: Example GOM
  aliases:
    OLDGOM: GOM
  dois:
    "10.5555": '(?P<acronym>[a-z]+)\.(?P<year>20[0-9]{2})\.'
