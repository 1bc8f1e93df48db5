(* Coq gives these operations a value outside their domain. Here a run that relies on that value fails. *)
let divide x y = if y = 0. then failwith "division by zero" else x /. y
let sqrt x = if x < 0. then failwith "sqrt of a negative number" else Stdlib.sqrt x
let ln x = if x <= 0. then failwith "ln of a number that is not positive" else log x

let mass atoms x = List.fold_left (fun total (weight, y) -> if y = x then total +. weight else total) 0. atoms

let stored f =
  let table = Hashtbl.create 16 in
  fun x ->
    if not (Hashtbl.mem table x) then Hashtbl.add table x (f x);
    Hashtbl.find table x
