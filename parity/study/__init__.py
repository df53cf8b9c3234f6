"""The thesis's ten-model study on any table. Returns results, renders nothing."""
