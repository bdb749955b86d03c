"""The Rules in code tab."""
