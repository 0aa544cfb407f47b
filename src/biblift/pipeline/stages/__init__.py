"""Each stage: a function over whole tables, and the steps that its tasks do on their shares."""
