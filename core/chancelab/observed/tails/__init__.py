"""The tail chances behind `luck`: of a count, of a sum and of Pearson's statistic."""
