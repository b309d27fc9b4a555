"""How often private Rasch difficulties and Cronbach's α are right, and at what width."""
