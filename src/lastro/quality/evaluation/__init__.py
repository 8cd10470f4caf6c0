"""Private. Running a flow on cases with known answers, and making such cases."""
