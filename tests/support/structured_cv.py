"""A CV in a plain layout, which any usable structure model parses correctly."""

CV_TEXT = """Maren Okafor
Leeds, UK | maren.okafor@example.org

Academic Appointments
Senior Lecturer, Northbridge University\tSep 2019 – Present
• Taught statistics with Python.
Research Fellow, Calder Institute\tJan 2015 – Aug 2019
• Analysed survey data.

Education
BSc Mathematics, University of Hull, 2011

Certifications
First Aid at Work (expired 2019)

Languages
German (fluent)

References
Dr. Paul Weber, PhD, Professor, University of Bonn
"""
EXPECTED_WORK = [
    {"name": "Northbridge University", "position": "Senior Lecturer", "startDate": "2019-09"},
    {"name": "Calder Institute", "position": "Research Fellow", "startDate": "2015-01", "endDate": "2019-08"},
]
