"""A hosted contest: submissions, the ladder, tournaments on request, the final and grades."""
