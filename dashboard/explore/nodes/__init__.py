"""The Nodes tab: who is selected, what sets them apart, and who is like them."""
