"""Which stream and which volume a venue is.

Works give one claim for each distinct account of a venue (`claims`). The claims that share any key
meet in a block, where rules join them into `groups`: first the `streams`, then the `volumes`.
"""
