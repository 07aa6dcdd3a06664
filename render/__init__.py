"""From a run to pictures: stories, marks, the painter, encoders and the report."""
