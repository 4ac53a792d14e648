"""What people type into one cell: numbers, money, quantities, dates and status words."""
