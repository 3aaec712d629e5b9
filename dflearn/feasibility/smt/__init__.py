"""Questions to Z3. Nothing else imports it."""
