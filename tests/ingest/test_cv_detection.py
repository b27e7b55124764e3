"""Files that hold no CV are skipped, and CVs that mention such files are not."""

import pytest

from tests.support.sample_files import read_document, write_and_read

OTHER_DOCUMENTS = [
    "Ida Marsh\nInvoice No: 1042\nPayroll work, 3 days\nTotal due £900",
    "INVOICE\nTarn Ltd",
    "Tarn Ltd\nMarch 2024\nGross pay 2,400\nNet pay 1,910",
    "This employment agreement is made between Tarn Ltd and Ida Marsh, an experienced clerk.",
    "Site meeting, 4 May\nThe roof will be finished by Friday. The crane leaves on Monday, and the "
    "gate stays locked until then.",
    "Storekeeper\nWe are looking for a storekeeper.\nSkills\nYou will drive a forklift.\nApply by 4 May.",
    "Fell Plumbing Ltd\n12 Mill Lane, Leeds\nVAT no 123 4567 89\n\nTo: Tarn Ltd\nRef 2024-118   4 "
    "March 2024\nTraining\nBoiler course, 2 days   400.00\nParts   85.50\nVAT 20%   97.10\nTotal   "
    "582.60\nPayment terms: 30 days. Sort code 20-00-00, account number 12345678",
    "Anna Bell\nFreelance designer\nanna@postbox.example\n07700 900123\n\nINVOICE 0042\nLogo design, "
    "10 hours at £50\nTotal £500\nPlease pay within 14 days",
    "Tom Reeve Consulting\nStatement of charges\nDescription Qty Unit price Amount\nWorkshop 1 900.00 "
    "900.00\nTotal: $900.00\nIBAN GB33BUKB20201555555555",
    "Tom Reeve\nEmployee no 4471\nPay date 28/03/2024\nTax code 1257L\nBasic salary 2,500.00\nIncome "
    "tax 290.40\nNational Insurance 116.16\nTake-home 2,093.44",
    "Earnings Statement\nMaria Lopez\nPay period: 01/01/2024 - 01/15/2024\nRegular 80.00 25.00 "
    "2,000.00\nDeductions\nFederal tax 210.00\nMedicare 29.00\nYTD gross 2,000.00",
    "Statement of Main Terms\nEmployer: Tarn Ltd\nEmployee: Tom Reeve\nEmployment\n1. The Employee "
    "shall start on 1 May 2024.\nTraining\n2. The Employer shall provide training.\n3. Either party "
    "may terminate by one month's notice.\nGoverned by the laws of England.",
    'Tom Reeve\nand Tarn Ltd (the "Company")\nWhereas the parties wish to exchange confidential '
    "information, it is hereby agreed that the Recipient shall not disclose it for five years from "
    "2024.\nSigned:",
    "Tenancy\nThe Landlord lets the flat to the Tenant from 2023 to 2025. The Tenant shall pay the "
    "rent monthly. The Tenant agrees to keep the flat clean. This agreement may be ended under clause "
    "7.",
    "Tom Reeve\n4 Park Road\nLeeds\n\n4 May 2024\n\nRe: Stock controller vacancy\n\nI am writing to "
    "apply for this post. I have six years of experience and a degree in logistics. I look forward to "
    "hearing from you.\n\nYours faithfully\nTom Reeve",
    "Fell Foods Ltd\n4 May 2024\nI confirm that Tom Reeve worked for us from 2017 to 2023. He was "
    "responsible for stock, and I have no hesitation in recommending him.\nKind regards\nAnna Bell",
    "Tarn Bank\nMr T Reeve\nYour account\nWe are writing to tell you that the rate on your account "
    "will change from June 2024. You do not need to do anything. Please contact us if you have "
    "questions.",
    "Anna Bell\nHead of HR\n\nTom,\n\nWe are pleased to offer you the position of buyer. Your salary "
    "will be £30,000. Please sign below to accept.\n\nSincerely,\nAnna",
    "Board meeting minutes\n4 May 2024\nPresent: Anna Bell, Tom Reeve\nApologies: Ida Marsh\nTraining\n"
    "The 2023 - 2024 budget was approved.\nAction: TR to book the course.\nNext meeting: 1 June",
    "Anna Bell (chair)\nTom Reeve\nAttendees: all\n1. Call to order\n2. Hiring: we need an experienced "
    "clerk with skills in Sage. Motion carried.\n3. Any other business\nThe meeting was adjourned at 4 "
    "pm.",
    "Weekly sync, 3 June\nAgenda\nEducation\nIt was agreed that the school visit goes ahead.\nAction "
    "items\n- Tom to ring the school",
    "X200 Label Printer\nUser Guide\nTable of contents\nHistory\nVersion 2, 2019 - 2021\nStep 1: Plug "
    "in the cable.\nStep 2: Press the power button.\nWARNING: Do not open the cover.\nTroubleshooting\n"
    "If the light blinks, check your paper.",
    "Staff handbook\nTraining\nAll employees must complete the induction. You should tell your manager "
    "if you are ill.\nQualifications\nYou may claim the cost of your course. See section 4.",
    "Setting up the HR portal\nClick Settings, then select Users.\nSkills\nTo add a skill, click the "
    "plus icon. Make sure that you save your changes.\nExperience\nEnter your jobs here. Note: you can "
    "import a file.",
    "How to write a CV\nYour CV should be two pages long.\nExperience\nList your jobs, newest first. "
    "You should say what you achieved.\nEducation\nPut your degree first if you are a graduate.",
    "Chef de Partie\nThe Tarn Inn, Leeds\nSalary: £28,000\nResponsibilities\nRun a section\n"
    "Requirements\n2 years of experience\nBenefits\nFree meals\nSend your CV to jobs@tarn.example",
    "Morgan Fell\nAnalyst, London\nThe ideal candidate has a degree.\nQualifications\nMust have 3+ "
    "years of experience.\nWe offer a competitive salary. Apply now.",
]
SHORT_CVS = [
    "Welder",
    "Tom Reeve",
    "Forklift driver, counterbalance and reach. Loading, picking, stock counts. Available immediately "
    "for nights in Leeds, own transport, clean licence.",
    "Cleaner\nOffices, schools and hospitals. Floor machines, COSHH, key holding. Early mornings or "
    "evenings. Own car. Good references. 07700 900123",
    "Python, SQL, Airflow, dbt, Snowflake, Kafka, Spark, AWS, Terraform, Docker, Kubernetes, Git, "
    "Linux, Tableau, Looker, Excel, Jira",
    "Ida Marsh\nPayroll clerk\nGross pay, net pay, tax codes, payslips, National Insurance and "
    "deductions for 300 staff.",
    "Ida Marsh\nAccounts assistant\nInvoice processing, purchase orders, payment terms, VAT returns, "
    "balance due reminders",
    "Ida Marsh\nSecretary\nMinutes of board meetings, agenda planning, action items, attendees lists.\n"
    "2019 - 2022 Tarn Ltd",
    "Tom Reeve\nTechnical writer\nUser guides, troubleshooting, installation manuals. 2019 - present, "
    "Tarn Ltd",
    "Tom Reeve\nRecruiter\nExperience\nTarn Ltd: wrote job descriptions, screened applicants, found "
    "the ideal candidate, ran equal opportunity monitoring, benefits and salary reviews.",
    "Ravi Kumar\nEducation\nB.Com, Delhi University\nSkills\nTally\nDeclaration\nI hereby declare that "
    "the above is true. I shall be grateful if you consider me.\nYours faithfully\nRavi Kumar",
    "Tom Reeve\nI am a chef with ten years in hotels. If you need someone who can run your kitchen, "
    "you will find me reliable. Thank you for your time.",
    "Lawyer\nDrafted contracts and agreements between parties, termination clauses and indemnities. "
    "Called to the bar in 2015. Fluent French.",
    "Barista at Tarn Coffee, then shift supervisor at Fell Foods. Latte art, cashing up, rotas, food "
    "hygiene level 2, opening and closing the shop.",
    "I drove lorries for Fell Haulage and before that I was in the army. I hold a class 1 licence and "
    "can start on Monday.",
    "She has taught maths in two secondary schools and leads a department of eight. She holds QTS and "
    "a PGCE from York.",
    "Tom Reeve\nWaiter\nSalary: £24,000\nLocation: Leeds\nResponsibilities\nServed guests\nJob type: "
    "full time",
    "Invoice Clerk\nTarn Ltd, 2019 - 2022",
    "Contract Manager\nNEC3, JCT, claims",
    "Manual Tester\nJira, TestRail",
    "Anna Bell\nLebenslauf\nBuchhalterin bei Tarn GmbH, 2015 bis 2020. Ausbildung zur "
    "Industriekauffrau in Köln. Kenntnisse in DATEV und SAP.",
    "Electrician\n18th edition, testing and inspection, domestic and commercial rewires, EV chargers, "
    "solar panels, own van and tools, covering all of West Yorkshire",
]


@pytest.mark.parametrize("text", OTHER_DOCUMENTS, ids=lambda text: text[:30])
def test_a_file_without_a_cv_is_skipped(tmp_path, text):
    assert [result.status for result in write_and_read(tmp_path, "scan 1.txt", text)] == ["skipped"]


@pytest.mark.parametrize("text", SHORT_CVS, ids=lambda text: text[:30])
def test_a_short_cv_is_loaded(tmp_path, text):
    assert read_document(tmp_path, "scan 1.txt", text).text == text
