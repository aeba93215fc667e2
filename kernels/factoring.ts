// The kernel that factors a covariance matrix, in float64.

/**
 * Writes the upper triangle U of `covariance + floor = (1 + U) D (1 + U)ᵀ` over that of the covariances, whose lower one
 * it reads. The diagonal becomes D. `spare` has room for a row.
 */
export function factorCovariance(matrix: usize, width: usize, floor: f64, spare: usize): void {
  const stride = width * 8;
  for (let column = width; column-- > 0;) {
    const own = matrix + column * stride;
    const next = (column + 1) * 8;
    for (let later = column + 1; later < width; later++) {
      store<f64>(spare + later * 8, load<f64>(own + later * 8) * load<f64>(matrix + later * (stride + 8)));
    }
    // From each covariance is taken what the later inputs account for.
    const variance = load<f64>(own + column * 8) - dot(own, spare, next, stride);
    const diagonal = max(variance, 0) + floor;
    store<f64>(own + column * 8, diagonal);
    for (let row: usize = 0; row < column; row++) {
      const other = matrix + row * stride;
      store<f64>(other + column * 8, (load<f64>(own + row * 8) - dot(other, spare, next, stride)) / diagonal);
    }
  }
}

/** Of the elements from byte `at` to byte `end` of both. Two sums at once do not wait for one another. */
function dot(x: usize, y: usize, at: usize, end: usize): f64 {
  let even = f64x2.splat(0);
  let odd = even;
  for (; at + 32 <= end; at += 32) {
    even = f64x2.add(even, f64x2.mul(v128.load(x + at), v128.load(y + at)));
    odd = f64x2.add(odd, f64x2.mul(v128.load(x + at, 16), v128.load(y + at, 16)));
  }
  const lanes = f64x2.add(even, odd);
  let total = f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
  for (; at < end; at += 8) total += load<f64>(x + at) * load<f64>(y + at);
  return total;
}
