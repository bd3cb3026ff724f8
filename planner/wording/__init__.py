"""What every layer needs in order to say something: plain phrases, and why a run has stopped."""
