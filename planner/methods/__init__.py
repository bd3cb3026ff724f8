"""The solving methods. `table` names them and `contract` says what they have in common."""
