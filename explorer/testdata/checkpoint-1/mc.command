mc checkpoint 1 53e251ca
{"parameter N":"3","spec":"toy"}