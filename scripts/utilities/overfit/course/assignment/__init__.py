"""An assignment in which each student audits a search whose truth only the instructor knows."""
