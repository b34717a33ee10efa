mc checkpoint 1 ad7decf3
{"daemon":"","fairness":"","fault assumption":"","network":"","parameter N":"9","spec":"checksum c1f5b2348662","test":"","topology":""}