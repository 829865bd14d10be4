# What changes from term to term.
course: "Week 10: Backtesting and Validation"
term: Spring 2027
dates:
  lecture: 2027-03-15
  lab: 2027-03-17
  assignment_due: 2027-03-26
instructor: The course team
# What students give to `pip install`: a git URL, a wheel or the path of a clone.
install_source: "."
