# Turns an excerpt into FileCheck's directives. In a line, "..." stands for any text.
{
  count = split($0, pieces, / *\.\.\. */)
  for (i = 1; i <= count; i++)
    if (pieces[i] != "")
      print (i == 1 ? "CHECK" : "CHECK-SAME") "{LITERAL}: " pieces[i]
}
