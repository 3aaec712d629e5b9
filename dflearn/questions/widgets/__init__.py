"""The live views of questions: practice, one question to ask, and the cell that holds an answer."""
