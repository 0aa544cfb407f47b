"""The one matcher. It knows no kind of thing.

A kind finds candidates and weighs them as `edges`. `clusters` joins the things that are one, and
`best` picks the one thing that an item refers to; both give a `Decision` on each edge. The user's
`verdicts` overrule the decisions afterwards, so an answer changes nothing but what it names.
"""
