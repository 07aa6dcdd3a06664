"""The charts that judge and describe a clustering, for the film, the figures and the report."""
