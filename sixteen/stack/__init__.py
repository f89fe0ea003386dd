"""The services of one machine, under supervisord."""
