mc checkpoint 1 2d45a360
{"daemon":"","fairness":"","fault assumption":"recover=1","network":"","parameter N":"3","spec":"checksum c1f5b2348662","test":"","topology":""}