"""The workbook that an extraction writes."""
