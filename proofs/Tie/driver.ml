(* Reads one value, as "n 3", "x 0.5" or "t 2" and then two values. Prints what [run] makes of it, as JSON. *)
let rec read () =
  match Scanf.scanf " %c %s" (fun kind word -> (kind, word)) with
  | 'n', word -> Extracted.Count (int_of_string word)
  | 'x', word -> Extracted.Number (float_of_string word)
  | _, word -> Extracted.Table (Array.to_list (Array.init (int_of_string word) (fun _ -> read ())))

let rec json = function
  | Extracted.Count n -> string_of_int n
  | Extracted.Number x -> Printf.sprintf "%.17e" x
  | Extracted.Table entries -> "[" ^ String.concat "," (List.map json entries) ^ "]"

let () = print_endline (json (Extracted.run (read ())))
