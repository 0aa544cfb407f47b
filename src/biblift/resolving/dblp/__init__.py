"""Which of dblp's records is a work's, where no DOI tells. This comes before the merge."""
