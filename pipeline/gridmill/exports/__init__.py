"""`export`: a dataset in the formats that trainers, apps and printers take."""
