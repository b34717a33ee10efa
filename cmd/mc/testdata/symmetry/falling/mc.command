mc checkpoint 2 862c9111
{"daemon":"","fairness":"","fault assumption":"","network":"","spec":"checksum 75360519b4b0","test":"","timeouts assumption":"","topology":""}