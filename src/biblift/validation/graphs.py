from biblift.validation.checker import GraphCheck as GraphCheck
