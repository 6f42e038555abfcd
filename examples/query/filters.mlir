func.func @by_id(%low: i64, %high: i64) -> i1 {
  %id = sql.column 0 : i64
  %above = sql.at_least %id, %low : i64
  %below = sql.at_most %id, %high : i64
  %keep = sql.all_of %below, %above : i1
  return %keep : i1
}

func.func @by_price(%low: i64, %high: i64) -> i1 {
  %price = sql.column 1 : i64
  %above = sql.at_least %price, %low : i64
  %below = sql.at_most %price, %high : i64
  %keep = sql.all_of %below, %above : i1
  return %keep : i1
}
