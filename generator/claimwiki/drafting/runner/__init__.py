"""The model runner. A model proposes claims and prose; code checks them, and a person approves."""
