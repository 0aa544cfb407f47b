from biblift.validation.findings import Validation as Validation
from biblift.validation.findings import tallied as tallied
