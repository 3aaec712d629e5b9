"""What is built on coverage. Each folder holds one topic's logic, reports, widget and command."""
