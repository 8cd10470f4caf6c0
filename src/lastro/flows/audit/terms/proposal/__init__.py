"""Private. Reading a contract as it comes, to propose its terms to a person."""
