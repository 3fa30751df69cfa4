"""The timeline: a disposable index of the judged log. All of its SQL is here."""
