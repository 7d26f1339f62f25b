# The probability that one variable of a small UAI MARKOV file is 1, by summing over every joint state.
{ for (i = 1; i <= NF; i++) word[++words] = $i }

function take() { return word[++taken] }

function weight(    f, i, entry, product) {
  product = 1
  for (f = 0; f < factors; f++) {
    entry = 0
    for (i = 0; i < arity[f]; i++) entry = entry * states[scope[f, i]] + state[scope[f, i]]
    product *= table[f, entry]
  }
  return product
}

END {
  take()
  variables = take() + 0
  for (v = 0; v < variables; v++) states[v] = take() + 0
  factors = take() + 0
  for (f = 0; f < factors; f++) {
    arity[f] = take() + 0
    for (i = 0; i < arity[f]; i++) scope[f, i] = take()
  }
  for (f = 0; f < factors; f++) {
    entries = take() + 0
    for (i = 0; i < entries; i++) table[f, i] = take()
  }
  do {
    total += weight()
    if (state[variable] == 1) on += weight()
    for (v = 0; v < variables && ++state[v] == states[v]; v++) state[v] = 0
  } while (v < variables)
  printf "%.6f\n", on / total
}
