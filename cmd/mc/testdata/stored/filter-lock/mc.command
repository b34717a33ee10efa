mc checkpoint 1 43a18dd5
{"daemon":"","fairness":"","fault assumption":"","network":"","parameter N":"2","parameter bug":"None","spec":"checksum 232c4ef6148f","test":"","topology":""}