"""The sections that time the product as it is used, through the command line and HTTP."""
