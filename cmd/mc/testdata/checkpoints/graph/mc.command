mc checkpoint 1 7b897d7f
{"daemon":"","fairness":"","fault assumption":"","network":"","parameter N":"3","spec":"checksum c1f5b2348662","test":"","topology":""}