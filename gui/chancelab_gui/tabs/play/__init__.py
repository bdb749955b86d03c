"""The Play tab: the stage, the results and the two live plots."""
