"""The Python API: one module per verb, joining the stages. It never prints or exits."""
